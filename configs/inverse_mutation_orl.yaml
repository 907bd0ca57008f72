# "An inverse-mutation classifier based on pre-classification", against its classifiers on ORL.
dataset: orl
split: {name: per_class, train: 5}
features: [{name: wavelet, family: haar, level: 2}, {name: between_pca, components: 39}]
classifier: inverse_mutation
methods:
  Inverse mutation: {}
  Minimum distance: {classifier: min_distance}
  Nearest neighbour: {classifier: knn}
  Bayesian: {classifier: bayesian}
  Inverse mutation, Fisher: {features.1: {name: lda, components: 39, shrinkage: 0}}
sweep: {split.train: [3, 4, 5]}
repeats: 10
