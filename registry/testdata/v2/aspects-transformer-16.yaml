type: network
text: {type: transformer, encoder: CHECKPOINT, rate: 0.001}
classifier: softmax
optimizer: {epochs: 4, steps: 1}
precision: float32
