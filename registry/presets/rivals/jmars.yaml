# JMARS: a rating from the user and the product alone, whose aspects are learned from the reviews
type: network
tokenizer: unicode
words: {type: table, dim: 16, start: random, max_words: 5000}
sentence: jmars
sources: [{type: user, dim: 8}, {type: product, dim: 8}]
classifier: softmax
optimizer: {rate: 0.01, batch: 128, shards: 2, average: true, epochs: 4}
