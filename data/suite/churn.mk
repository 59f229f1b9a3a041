# Which customers left a telephone company. From the data sets of the MLC++ library, once published by SGI.
# The package's licence is MIT.
churn.package := modeldata
churn.object := mlc_churn
churn.task := class
churn.target := churn
churn.sha256 := 6f512c18416e20cb01e03135af5c2e9d2e0c907d71ad36f41eec116193bd0fa9
churn.grid := --depth 1,2,3,5,8 --trees 50,100,200,400,800
