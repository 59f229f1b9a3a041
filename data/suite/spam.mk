# Whether an e-mail is spam. Mark Hopkins, Erik Reeber, George Forman and Jaap Suermondt of Hewlett-Packard
# Labs, by way of the UCI Machine Learning Repository. The package's licence is GPL-2.
spam.package := kernlab
spam.object := spam
spam.task := class
spam.target := type
spam.sha256 := 10e14ef911e4c7ea2b7d4341d084d1c73807952413623ebb9b629e633ff7d7ff
spam.grid := --depth 3,5,8,12 --trees 25,50,100,200,400,800
