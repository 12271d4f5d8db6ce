"""Recursive calls: the nth Fibonacci number by double recursion."""


def fib(n):
    # type: (int) -> int
    if n < 2:
        return n
    return fib(n - 1) + fib(n - 2)


def main(n):
    # type: (int) -> int
    return fib(n)
