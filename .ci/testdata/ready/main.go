// Command ready runs the ready polarity models.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/affect/affect/pretrained"
)

func main() {
	zh, zhErr := pretrained.Predict(context.Background(), "房间太小了")
	en, enErr := pretrained.Predict(context.Background(), "Loved every minute")
	if err := errors.Join(zhErr, enErr); err != nil {
		log.Fatal(err)
	}
	fmt.Println(zh.Label, en.Label)
}
