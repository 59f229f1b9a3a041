# Whether a loan was good or bad. From Lluís A. Belanche Muñoz, by way of Gaston Sanchez's CreditScoring
# repository. The package's licence is MIT.
lending.package := modeldata
lending.object := credit_data
lending.task := class
lending.target := Status
lending.sha256 := 7a907f565bd659d27f67cad046b1b5bb5c6970ed7e955e9fa3a13c94138f47be
lending.grid := --depth 1,2,3,5 --trees 50,100,200,400,800,1600
