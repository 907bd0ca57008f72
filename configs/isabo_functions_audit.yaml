# The centre bias of the ISABO-BP paper's six optimizers, which the paper does not test.
algorithms: [isabo, sabo, pso, gwo, so, woa]
functions: F1-F7,F9-F13
runs: 10
