package enpolarity_test

import (
	"context"
	"fmt"
	"log"

	"github.com/affect/affect/pretrained/enpolarity"
)

func Example() {
	p, err := enpolarity.Predict(context.Background(), "Loved every minute")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(p.Label)
	// Output: positive
}
