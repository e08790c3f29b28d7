roads = {"Ayr": ["Bude", "Cork"], "Bude": ["Ayr", "Deal"], "Cork": ["Ayr", "Deal"],
         "Deal": ["Bude", "Cork", "Ely"], "Ely": ["Deal"]}
toured = set()


def tour(town):
    toured.add(town)
    for other in roads[town]:
        if other not in toured:
            tour(other)


tour("Ayr")
print(sorted(toured))
