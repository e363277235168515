package emotiontest_test

import (
	"fmt"

	"github.com/affect/affect/emotiontest"
	"github.com/affect/affect/encoders"
	"github.com/affect/affect/fusion"
)

func Example() {
	fmt.Println(emotiontest.TestSentenceEncoder(encoders.GRU{Units: 8, Pool: encoders.Attention}))
	fmt.Println(emotiontest.TestSideSource(fusion.Category{Column: "city"}))
	// Output:
	// <nil>
	// examples: none has this source; pass some that do
}
