# How long a computing job ran, in four classes. Kuhn and Johnson (2013), Applied Predictive Modeling. The
# package's licence is MIT.
hpc.package := modeldata
hpc.object := hpc_data
hpc.task := multiclass
hpc.target := class
hpc.sha256 := 3ba034371fb3f1e8bf1a7ed4da35ead0b5267945a5b3f2e98f7c63477280179e
hpc.grid := --depth 7,10,14,20,30 --trees 50,100,200,400
