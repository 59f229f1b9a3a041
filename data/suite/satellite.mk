# The kind of ground at the centre of 3 × 3 Landsat pixels. Ashwin Srinivasan, University of Strathclyde, by
# way of the UCI Machine Learning Repository; put into R by Friedrich Leisch. The package's licence is GPL-2.
satellite.package := mlbench
satellite.object := Satellite
satellite.task := multiclass
satellite.target := classes
satellite.sha256 := 5b67fd5f5e32f769a32f3b2710464f6136adb3dbcb2e962b15dcee8407461ee2
satellite.grid := --depth 3,5,8,12 --trees 25,50,100,200,400,800
