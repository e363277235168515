package enemotion_test

import (
	"context"
	"fmt"
	"log"

	"github.com/affect/affect/pretrained/enemotion"
)

func Example() {
	p, err := enemotion.Predict(context.Background(), "I'm terrified of the exam")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(p.Labels)
	// Output: [fear]
}
