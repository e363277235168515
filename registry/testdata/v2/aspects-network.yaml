type: network
tokenizer: unicode
words: {type: table, dim: 4, start: random}
sentence: {type: gru, units: 3, pool: attention}
classifier: softmax
optimizer: {rate: 0.02, steps: 100}
precision: float32
