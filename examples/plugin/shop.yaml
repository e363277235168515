# Reviews of shops, read by this plugin's parts
type: network
tokenizer: {type: stems, length: 4}
words: {type: table, dim: 32}
sentence: peak
sources: [traffic, {type: category, column: shop}]
classifier: softmax
