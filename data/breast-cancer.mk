breast-cancer.title := Breast cancer
breast-cancer.task := class
breast-cancer.file := breast-cancer.tsv
breast-cancer.prepare := kp from-csv --target diagnosis
breast-cancer.sha256 := 0a72fd60e9452d92752958442f2336f37f49a843524588ba5dc3113318069a6d
