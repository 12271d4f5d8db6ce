"""Array loop: n rounds of the sieve of Eratosthenes over one flag array."""

LIMIT = 20000


def main(n):
    # type: (int) -> int
    is_prime = [False] * (LIMIT + 1)
    total = 0
    for _ in range(n):
        for i in range(2, LIMIT + 1):
            is_prime[i] = True
        for i in range(2, LIMIT + 1):
            if is_prime[i]:
                total += i
                multiple = i + i
                while multiple <= LIMIT:
                    is_prime[multiple] = False
                    multiple += i
    return total
