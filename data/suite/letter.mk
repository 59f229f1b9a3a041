# Which capital letter a distorted image shows. David J. Slate; Frey and Slate (1991), Machine Learning 6(2),
# by way of the UCI Machine Learning Repository; put into R by Friedrich Leisch. The package's licence is
# GPL-2.
letter.package := mlbench
letter.object := LetterRecognition
letter.task := multiclass
letter.target := lettr
letter.sha256 := 185c1882fbd0f67a7deac594a5490107d1ddc7dec3d4d033b13805eef3c5af97
letter.grid := --depth 3,4,6 --trees 200,400,800,1600
