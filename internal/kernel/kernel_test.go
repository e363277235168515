package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
)

const guard = 12345

// guarded returns n random values with guard values on either side.
func guarded(r *rand.Rand, n int) (values []float32, intact func() bool) {
	all := slices.Repeat([]float32{guard}, n+40)
	values = all[19 : 19+n]
	for i := range values {
		values[i] = float32(r.NormFloat64())
	}
	return values, func() bool {
		return !slices.ContainsFunc(slices.Concat(all[:19], all[19+n:]), func(x float32) bool { return x != guard })
	}
}

func near(a, b []float32, tolerance float64) bool {
	return slices.EqualFunc(a, b, func(x, y float32) bool {
		return math.Abs(float64(x-y)) <= tolerance*(1+math.Abs(float64(y)))
	})
}

func pick[F any](twin bool, kernel, portable F) F {
	if twin {
		return portable
	}
	return kernel
}

func TestKernelsMatchTheirTwins(t *testing.T) {
	type args = [][]float32
	for name, c := range map[string]struct {
		sizes []int // of the arguments, in multiples of n
		run   func(twin bool, x args)
	}{
		"add":      {[]int{1, 1, 1}, func(twin bool, x args) { pick(twin, Add, addGo)(x[0], x[1], x[2]) }},
		"addAhead": {[]int{1, 1, 0}, func(twin bool, x args) { pick(twin, AddAhead, addAheadGo)(x[0], x[1], x[2]) }},
		"mul":      {[]int{1, 1, 1}, func(twin bool, x args) { pick(twin, Mul, mulGo)(x[0], x[1], x[2]) }},
		"mulAdd":   {[]int{1, 1, 1}, func(twin bool, x args) { pick(twin, MulAdd, mulAddGo)(x[0], x[1], x[2]) }},
		"maximum":  {[]int{1, 1, 1}, func(twin bool, x args) { pick(twin, Maximum, maximumGo)(x[0], x[1], x[2]) }},
		"maximumGrad": {[]int{1, 1, 1, 1}, func(twin bool, x args) {
			maximumGo(x[3], x[2], x[3])
			pick(twin, MaximumGrad, maximumGradGo)(x[0], x[1], x[2], x[3])
		}},
		"axpy":          {[]int{1, 1}, func(twin bool, x args) { pick(twin, Axpy, axpyGo)(x[0], 0.3, x[1]) }},
		"scale":         {[]int{1, 1}, func(twin bool, x args) { pick(twin, Scale, scaleGo)(x[0], 0.3, x[1]) }},
		"dot":           {[]int{1, 1}, func(twin bool, x args) { scaleGo(x[0], pick(twin, Dot, dotGo)(x[0], x[1]), x[1]) }},
		"distance":      {[]int{1, 1}, func(twin bool, x args) { scaleGo(x[0], pick(twin, Distance, distanceGo)(x[0], x[1]), x[1]) }},
		"sum":           {[]int{1, 1, 1}, func(twin bool, x args) { pick(twin, Sum, sumGo)(x[0], x) }},
		"tanh":          {[]int{1, 1}, func(twin bool, x args) { pick(twin, Tanh, tanhGo)(x[0], x[1]) }},
		"tanhGrad":      {[]int{1, 1, 1}, func(twin bool, x args) { pick(twin, TanhGrad, tanhGradGo)(x[0], x[1], x[2]) }},
		"relu":          {[]int{1, 1}, func(twin bool, x args) { pick(twin, ReLU, reluGo)(x[0], x[1]) }},
		"reluGrad":      {[]int{1, 1, 1}, func(twin bool, x args) { pick(twin, ReLUGrad, reluGradGo)(x[0], x[1], x[2]) }},
		"gate":          {[]int{1, 2}, func(twin bool, x args) { pick(twin, Gate, gateGo)(x[0], x[1]) }},
		"gateGrad":      {[]int{2, 1, 2}, func(twin bool, x args) { pick(twin, GateGrad, gateGradGo)(x[0], x[1], x[2]) }},
		"lstm":          {[]int{1, 1, 4, 4, 1}, func(twin bool, x args) { pick(twin, LSTM, lstmGo)(x[0], x[1], x[2], x[3], x[4]) }},
		"lstmGrad":      {[]int{4, 1, 1, 1, 1}, func(twin bool, x args) { pick(twin, LSTMGrad, lstmGradGo)(x[0], x[1], x[2], x[3], x[4]) }},
		"gru":           {[]int{1, 1, 3, 3, 1}, func(twin bool, x args) { pick(twin, GRU, gruGo)(x[0], x[1], x[2], x[3], x[4]) }},
		"gruGrad":       {[]int{3, 1, 1, 1}, func(twin bool, x args) { pick(twin, GRUGrad, gruGradGo)(x[0], x[1], x[2], x[3]) }},
		"dropout":       {[]int{1}, func(twin bool, x args) { pick(twin, Dropout, dropoutGo)(x[0], math.MaxUint32-9, 0.6) }},
		"gelu":          {[]int{1, 1}, func(twin bool, x args) { pick(twin, gelu, GELU.applyGo)(x[0], x[1]) }},
		"geluGrad":      {[]int{1, 1}, func(twin bool, x args) { pick(twin, geluGrad, GELU.gradGo)(x[0], x[1]) }},
		"tanhGELU":      {[]int{1, 1}, func(twin bool, x args) { pick(twin, tanhGELU, TanhGELU.applyGo)(x[0], x[1]) }},
		"tanhGELUGrad":  {[]int{1, 1}, func(twin bool, x args) { pick(twin, tanhGELUGrad, TanhGELU.gradGo)(x[0], x[1]) }},
		"rectifier":     {[]int{1, 1}, func(twin bool, x args) { pick(twin, rectifier, Rectifier.applyGo)(x[0], x[1]) }},
		"rectifierGrad": {[]int{1, 1}, func(twin bool, x args) { pick(twin, rectifierGrad, Rectifier.gradGo)(x[0], x[1]) }},
		"magnitude":     {[]int{1}, func(twin bool, x args) { scaleGo(x[0], pick(twin, magnitude, magnitudeGo)(x[0]), x[0]) }},
		"rotate":        {[]int{64, 64}, func(twin bool, x args) { scaleGo(x[1], pick(twin, Rotate, rotateGo)(x[0], x[1]), x[1]) }},
		"normalize": {[]int{1, 1, 1, 1, 1, 1}, func(twin bool, x args) {
			factor := pick(twin, normalize, normalizeGo)(x[0], x[1], x[2], x[3], x[4], x[5], 1/float32(len(x[0])), 0.01)
			scaleGo(x[2], factor, x[2])
		}},
		"normalizeGrad": {[]int{1, 1, 1, 1, 1, 1}, func(twin bool, x args) {
			pick(twin, normalizeGrad, normalizeGradGo)(x[0], x[1], x[2], x[3], x[4], x[5], 0.1, 0.7)
		}},
		"softmaxColumns": {[]int{5, 5}, func(twin bool, x args) {
			if n := len(x[0]) / 5; n > 1 {
				pick(twin, softmaxColumns, softmaxColumnsGo)(&x[0][0], 5, n-1, n, 9)
				pick(twin, softmaxColumnsGrad, softmaxColumnsGradGo)(&x[1][0], &x[0][0], 5, n-1, n, 0.3)
			}
		}},
		"adam": {[]int{1, 1, 1, 1}, func(twin bool, x args) {
			mulGo(x[2], x[2], x[2])
			pick(twin, Adam, adamGo)(x[0], x[1], x[2], x[3], 0.5, 0.01, 0.99)
		}},
	} {
		r := rand.New(rand.NewPCG(1, 2))
		for n := range 70 {
			var got, want args
			var guards []func() bool
			for _, size := range c.sizes {
				values, intact := guarded(r, size*n)
				got, want, guards = append(got, values), append(want, slices.Clone(values)), append(guards, intact)
			}
			c.run(false, got)
			c.run(true, want)
			for i := range got {
				if !near(got[i], want[i], 1e-4) || !guards[i]() {
					t.Fatalf("%s on %s, n = %d, argument %d:\n got %v\nwant %v", name, Level(), n, i, got[i], want[i])
				}
			}
		}
	}
}

func TestHalvesAddAsTheirNumbersDo(t *testing.T) {
	if halve == nil {
		t.Skip("no halves on " + Level())
	}
	r := rand.New(rand.NewPCG(1, 2))
	for n := range 40 {
		x, _ := guarded(r, 2*n)
		packed, packedIntact := guarded(r, n)
		got, intact := guarded(r, 2*n)
		want := slices.Clone(got)
		Halve(packed, x)
		AddHalvesAhead(got, packed, nil)
		if addGo(want, want, x); !near(got, want, 2e-3) || !intact() || !packedIntact() {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}

func TestTanhIsAccurateAndKeepsNaN(t *testing.T) {
	y := make([]float32, 1)
	for x := -12.0; x < 12; x += 0.003 {
		if Tanh(y, []float32{float32(x)}); math.Abs(float64(y[0])-math.Tanh(x)) > 2e-6 {
			t.Fatalf("tanh(%v) = %v", x, y[0])
		}
	}
	if Tanh(y, []float32{float32(math.NaN())}); !math.IsNaN(float64(y[0])) {
		t.Errorf("tanh(NaN) = %v, which would hide a diverging run", y[0])
	}
}

func TestDropoutKeepsItsShareIndependently(t *testing.T) {
	mask := make([]float32, 100_000)
	Dropout(mask, 7, 0.6)
	for _, lag := range []int{1, 2, 16, 128} {
		if both := dotGo(mask[lag:], mask) / float32(len(mask)); math.Abs(float64(both)-1) > 0.02 {
			t.Errorf("mean product at distance %d is %v, want 1", lag, both)
		}
	}
}

func TestShortArgumentsNeverReachAssembly(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("no panic")
		}
	}()
	Axpy(make([]float32, 8), 1, make([]float32, 7, 8))
}

func TestProducts(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	var s Scratch
	var packed Packed
	trials, widest := 300, 140
	if testing.Short() { // for emulators and the race detector
		trials, widest = 40, 40
	}
	for trial := range trials {
		m, k, n := 1+r.IntN(20), 1+r.IntN(40), 1+r.IntN(widest)
		switch trial % 20 {
		case 0:
			m, k = 90+r.IntN(20), 250+r.IntN(20)
		case 1:
			k = 4*blockDepth - 10 + r.IntN(20)
		}
		var guards []func() bool
		random := func(rows, cols int) Matrix {
			stride := cols + r.IntN(3)
			data, intact := guarded(r, (rows-1)*stride+cols)
			guards = append(guards, intact)
			return Matrix{data, rows, cols, stride}
		}
		a, b, c, aT, bT := random(m, k), random(k, n), random(m, n), random(k, m), random(n, k)
		transpose(aT, a)
		transpose(bT, b)
		for precision, tolerance := range map[Precision]float64{Float32: 1e-5, BFloat16: 0.02, Int8: 0.08} {
			check := func(name string, start Matrix, run func()) {
				want := slices.Clone(c.Data)
				for i := range m {
					for j := range n {
						want[i*c.Stride+j] = start.Row(i)[j] + dotGo(a.Row(i), bT.Row(j))
					}
				}
				run()
				if !near(c.Data, want, tolerance*math.Sqrt(float64(k))) || slices.ContainsFunc(guards, func(ok func() bool) bool { return !ok() }) {
					t.Fatalf("%s of %d×%d×%d at precision %d on %s is wrong", name, m, k, n, precision, Level())
				}
			}
			packed.Pack(b, precision)
			check("AddProduct", c, func() { AddProduct(c, a, &packed, &s) })
			check("Product", Matrix{b.Data, m, n, 0}, func() { Product(c, a, &packed, b.Row(0), &s) })
			alone := NewMatrix(make([]float32, n), 1, n)
			if Product(alone, a.Slice(m-1, m), &packed, b.Row(0), &s); !slices.Equal(alone.Data, c.Row(m-1)) {
				t.Fatalf("a row alone differs from the row in a batch at precision %d", precision)
			}
			packed.PackTransposed(bT, precision, &s)
			check("PackTransposed", Matrix{zeros[:], m, n, 0}, func() { Product(c, a, &packed, nil, &s) })
			check("TransposedProduct", Matrix{zeros[:], m, n, 0}, func() { TransposedProduct(c, aT, b, precision, &s) })
			check("AddTransposedProduct", c, func() { AddTransposedProduct(c, aT, b, precision, &s) })
			compact := NewCompact(n, k, precision)
			compact.Set(0, bT)
			packed.PackCompact(compact, precision, &s)
			tolerance = max(tolerance, 0.02)
			check("PackCompact", Matrix{zeros[:], m, n, 0}, func() { Product(c, a, &packed, nil, &s) })
		}
	}
}

func TestInt8TilesOfEverySizeAreExact(t *testing.T) {
	if !active.int8 || active.shortSums {
		t.Skip("no 32-bit sums of bytes on " + Level())
	}
	for rows := 1; rows <= tileRows; rows++ {
		for cols := 1; cols <= active.panel; cols++ {
			if !int8TileIsExact(rows, cols, 1+(rows+cols)%7) {
				t.Errorf("the tile of %d×%d on %s differs from its twin", rows, cols, Level())
			}
		}
	}
}

// An emulator's processor is known, so the tests there say which kernels they mean to try.
func TestTheExpectedKernelsAreInUse(t *testing.T) {
	want := os.Getenv("AFFECT_TEST_LEVEL")
	if want == "" {
		t.Skip("the kernels are " + Level())
	}
	if Level() != want {
		t.Errorf("the kernels are %s, not %s", Level(), want)
	}
}

// BenchmarkProduct uses shapes from the presets, and reports billions of operations a second.
func BenchmarkProduct(b *testing.B) {
	r := rand.New(rand.NewPCG(5, 6))
	for precision, name := range []string{"float32", "bfloat16", "int8"} {
		for _, shape := range [][3]int{{96, 384, 1536}, {96, 3072, 768}, {960, 128, 1536}, {960, 200, 800}, {480, 300, 200}, {96, 200, 100}, {18, 200, 800}, {1, 128, 512}} {
			m, k, n := shape[0], shape[1], shape[2]
			b.Run(fmt.Sprintf("%s/%dx%dx%d", name, m, k, n), func(b *testing.B) {
				left, _ := guarded(r, m*k)
				right, _ := guarded(r, k*n)
				var packed Packed
				var s Scratch
				packed.Pack(NewMatrix(right, k, n), Precision(precision))
				c := NewMatrix(grow(nil, m*n), m, n)
				for b.Loop() {
					Product(c, NewMatrix(left, m, k), &packed, nil, &s)
				}
				b.ReportMetric(2*float64(m*k*n)*float64(b.N)/float64(b.Elapsed().Nanoseconds()), "Gop/s")
			})
		}
	}
}
