"""Tables 1 and 2 of Khokhar's thesis, and the hierarchy of its occupations."""

import pandas as pd

TABLE_1 = pd.DataFrame(
    {
        "Age": [29, 38, 64, 38, 56, 24, 36, 61, 39, 24, 52, 41, 28, 37, 66, 36, 44],
        "Gender": list("MFMFMFFMFMMFMMMFM"),
        "Occupation": [
            "Doctor",
            "Cleaner",
            "Welder",
            "Painter",
            "Painter",
            "Lawyer",
            "Cleaner",
            "Lawyer",
            "Painter",
            "Technician",
            "Painter",
            "Lawyer",
            "Lawyer",
            "Cleaner",
            "Welder",
            "Painter",
            "Painter",
        ],
        "Disease": [{"M": "Migraine", "H": "HIV", "A": "Asthma"}[letter] for letter in "MHAHMMHAHAHAMHAHH"],
        "Transfusion": list("NYYYNYYYYNYNYYNYY"),
    }
)
OCCUPATIONS = [
    ["Cleaner", "Non-Technical", "Blue-collar", "*"],
    ["Painter", "Non-Technical", "Blue-collar", "*"],
    ["Welder", "Technical", "Blue-collar", "*"],
    ["Technician", "Technical", "Blue-collar", "*"],
    ["Doctor", "Professional", "White-collar", "*"],
    ["Lawyer", "Professional", "White-collar", "*"],
]
TABLE_2 = TABLE_1.assign(Age="[1-99]", Occupation=TABLE_1["Occupation"].map({line[0]: line[1] for line in OCCUPATIONS}))
