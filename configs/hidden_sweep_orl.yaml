# ISABO-BP with 10, 15, ... 120 hidden nodes.
dataset: orl
split: {name: per_class, train: 7}
preprocess: [equalize, {name: gaussian, sigma: 2}]
features: {name: pca, components: 40}
optimizer: {name: isabo, population: 50, iterations: 1000}
classifier: bp
control: false  # isabo_bp_orl has it
sweep:
  classifier.hidden: [10, 15, 20, 25, 30, 35, 40, 45, 50, 55, 60, 65, 70, 75, 80, 85, 90, 95, 100, 105, 110, 115, 120]
repeats: 4  # the paper gives no number
