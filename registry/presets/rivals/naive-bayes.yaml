# Multinomial naive Bayes on words and pairs of words
type: naive-bayes
tokenizer: unicode
