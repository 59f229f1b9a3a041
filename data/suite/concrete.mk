# The compressive strength of concrete mixtures. I-Cheng Yeh (2006), Journal of Materials in Civil Engineering
# 18:597–604, by way of Kuhn and Johnson (2013), Applied Predictive Modeling. The package's licence is MIT.
concrete.package := modeldata
concrete.object := concrete
concrete.task := regress
concrete.target := compressive_strength
concrete.sha256 := 5def633135d12a02c8712b8015d1222e103f81f2d7ba1629a60dd118af0541d1
concrete.grid := --depth 1,2,3,4,6 --trees 100,200,400,800,1600,3200
