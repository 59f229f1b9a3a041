# Whether a cell's image was well segmented. Hill, LaPan, Li and Haney (2007), BMC Bioinformatics 8:340.
# Dropped: the authors' own split. The package's licence is MIT.
cells.package := modeldata
cells.object := cells
cells.task := class
cells.target := class
cells.dropped := case
cells.sha256 := 2fe7c22826720e5b795b7a97644d894f3d23549639f8081c23a4526607171c71
cells.grid := --depth 2,4,6,9,14,20 --trees 25,50,100,200
