"""Virtual calls and isinstance: n passes over a mixed list of shapes."""

COUNT = 100


class Shape(object):
    # Keep five overrides: with fewer, RPython swaps the vtable call for a switch.
    def area(self):
        # type: () -> int
        raise NotImplementedError


class Rectangle(Shape):
    def __init__(self, width, height):
        # type: (int, int) -> None
        self.width = width
        self.height = height

    def area(self):
        # type: () -> int
        return self.width * self.height


class Square(Rectangle):
    def __init__(self, side):
        # type: (int) -> None
        Rectangle.__init__(self, side, side)

    def area(self):
        # type: () -> int
        return self.width * self.width


class Triangle(Shape):
    def __init__(self, half_base, height):
        # type: (int, int) -> None
        self.half_base = half_base
        self.height = height

    def area(self):
        # type: () -> int
        return self.half_base * self.height


class Cross(Shape):
    def __init__(self, arm):
        # type: (int) -> None
        self.arm = arm

    def area(self):
        # type: () -> int
        return 4 * self.arm + 1


class Frame(Shape):
    def __init__(self, outer, inner):
        # type: (Shape, Shape) -> None
        self.outer = outer
        self.inner = inner

    def area(self):
        # type: () -> int
        return self.outer.area() - self.inner.area()


def make_shape(i):
    # type: (int) -> Shape
    kind = i * i % 11 % 6
    if kind == 0:
        return Frame(Square(i + 5), Triangle(2, i))
    if kind == 1:
        return Rectangle(i, i + 3)
    if kind == 3:
        return Triangle(i, 7)
    if kind == 4:
        return Square(i)
    return Cross(i)


def main(n):
    # type: (int) -> int
    shapes = [make_shape(i + 1) for i in range(COUNT)]
    total = 0
    for _ in range(n):
        for i in range(COUNT):
            shape = shapes[i]
            total += shape.area()
            if isinstance(shape, Rectangle):
                total += shape.height
    return total
