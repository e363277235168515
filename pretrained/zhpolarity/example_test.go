package zhpolarity_test

import (
	"context"
	"fmt"
	"log"

	"github.com/affect/affect/pretrained/zhpolarity"
)

func Example() {
	p, err := zhpolarity.Predict(context.Background(), "房间太小了")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(p.Label)
	// Output: negative
}
