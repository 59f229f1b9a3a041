# Which customers left a telephone and internet company. From IBM Watson Analytics. The package's licence is
# MIT.
telco.package := modeldata
telco.object := wa_churn
telco.task := class
telco.target := churn
telco.sha256 := a4fa1301d31b9a0c597cf314ad6ece4d3fd30f4d307cd5cad9883a409938a7f0
telco.grid := --depth 1,2,3,5 --trees 25,50,100,200,400,800
