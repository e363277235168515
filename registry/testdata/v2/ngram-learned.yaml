type: ngram
tokenizer: {type: learned, min_count: 5}
words: 1
characters: 0
skip: 0
