diabetes.title := Diabetes
diabetes.task := regress
diabetes.unit := progression score
diabetes.file := diabetes.tsv
diabetes.prepare := kp from-csv --target progression
diabetes.sha256 := d21243734efb8f9cf0daf0592ca2507b8d587f56303b85e9899ee5c71d39b005
