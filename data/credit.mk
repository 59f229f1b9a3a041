credit.title := Credit default
credit.task := class
credit.file := credit-default.csv
credit.url := https://archive.ics.uci.edu/static/public/350/data.csv
credit.prepare := sed -f data/credit-names.sed | kp from-csv --target default --ignore ID
credit.sha256 := 5ad11a54ec3880231481080b849a5f6a2e7f447ddbf689a8f34ed5fd68f7dd48
credit.sample := 2500
credit.sample_rows := data/credit-sample.tsv
