"""Lists, dicts and sets, with keys whose hashes must survive a move."""
from collections import OrderedDict

from rpython.rlib.objectmodel import r_dict


class Key(object):
    def __init__(self, number):
        self.number = number


class Other(Key):
    pass


FIRST = Key(-1)
BY_OBJECT = {FIRST: 'first'}
BY_NAME = {'one': 1, 'two': 2}
BY_CLASS = {Key: 10, Other: 20}


def same_digit(a, b):
    return a % 10 == b % 10


def last_digit(a):
    return a % 10


def main(n):
    keys = [Key(i) if i % 3 else Other(i) for i in range(n)]
    by_key = OrderedDict()
    digits = r_dict(same_digit, last_digit)
    tuples = {}
    for key in keys:
        by_key[key] = key.number * 0.5
        digits[key.number * 7] = None
        tuples[key.number % 4, str(key.number % 3)] = key
    for key in keys[1:len(keys) // 2 + 1]:
        del by_key[key]
    numbers = [key.number for key in by_key]
    numbers.insert(0, len(digits))
    numbers.reverse()
    numbers += [len(tuples), BY_NAME['two'], BY_CLASS[keys[-1].__class__]] * 2
    numbers.append(int(by_key[keys[-1]]))
    return BY_OBJECT[FIRST] + ' ' + ' '.join([hex(number) for number in numbers])
