type: word-emotion
tokenizer: unicode
