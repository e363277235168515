# A linear classifier on paragraph vectors (PV-DM)
type: network
tokenizer: unicode
sources: [paragraph]
classifier: softmax
optimizer: {average: true}
