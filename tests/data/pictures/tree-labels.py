lines = {10: [20], 20: [30], 30: [40], 40: [50], 50: [60], 60: []}


def ride(stop, log):
    log.append(stop)
    for onward in lines[stop]:
        ride(onward, log)
    return log


print(ride(10, []))
