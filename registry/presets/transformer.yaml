# A pretrained transformer, fine-tuned with the side sources that the rows have; its checkpoint is text.encoder
type: network
text: transformer
sources:
  - {type: article, sentence: pool}
  - {type: context, optional: true}
  - votes
  - {type: user, dim: 32, join: concat}
  - {type: product, dim: 32, join: concat}
tokenizer: unicode
words: {type: table, dim: 128, dropout: 0.4} # of the article and the context
classifier: softmax
optimizer: {rate: 0.001, warmup: 0.1, epochs: 3, steps: 150, clip: 1, decay: 0.01} # the transformer's own rate is text.rate
precision: int8
