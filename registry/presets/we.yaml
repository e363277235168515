# Word-emotion lexicon learned from votes or labels, summed over the text
type: word-emotion
tokenizer: words
