package tokenize_test

import (
	"fmt"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/tokenize"
)

func Example() {
	var tokens emotion.Tokens
	if err := (tokenize.Unicode{}).Tokenize("Mr. Li DIDN’T like it :-(<br />房间太小！[泪]", &tokens); err != nil {
		fmt.Println(err)
	}
	words := tokens.Words()
	for first, last := range tokens.Sentences() {
		fmt.Printf("%q\n", words[first:last])
	}
	// Output:
	// ["mr." "li" "didn't" "like" "it" ":-("]
	// ["房" "间" "太" "小" "!" "[泪]"]
}
