type: naive-bayes
tokenizer: unicode
