package kernel_test

import (
	"fmt"

	"github.com/affect/affect/internal/kernel"
)

func ExampleProduct() {
	var weights kernel.Packed // packed once, for many products
	weights.Pack(kernel.NewMatrix([]float32{1, 2, 3, 4}, 2, 2), kernel.Float32)

	x, y := kernel.NewMatrix([]float32{1, 10}, 1, 2), kernel.NewMatrix(make([]float32, 2), 1, 2)
	kernel.Product(y, x, &weights, []float32{0.5, 0.5}, new(kernel.Scratch))
	fmt.Println(y.Row(0))
	// Output: [31.5 42.5]
}
