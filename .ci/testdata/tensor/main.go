// Command tensor shows that Gorgonia starts with the versions that affect requires.
package main

import (
	"fmt"
	"log"

	"github.com/affect/affect/exchange"
	"github.com/affect/affect/exchange/tensors"
)

func main() {
	t, err := tensors.Dense(exchange.DocumentVectors([][]float32{{1, 2, 3}}))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(t.Shape())
}
