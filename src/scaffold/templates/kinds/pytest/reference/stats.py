def median(numbers: list[float]) -> float:
    if not numbers:
        raise ValueError("there are no numbers")
    ordered = sorted(numbers)
    middle = len(ordered) // 2
    return (ordered[middle] + ordered[-middle - 1]) / 2
