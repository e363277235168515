package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func needShortSums(t *testing.T) {
	if !active.shortSums {
		t.Skip("no short sums on " + Level())
	}
}

func TestTheKernelsOfShortSumsMatchTheirTwins(t *testing.T) {
	needShortSums(t)
	r := rand.New(rand.NewPCG(1, 2))
	for count := 1; count < 20; count++ {
		x, _ := guarded(r, count*group)
		weight := 2 * r.Float32()
		reaches, intact := guarded(r, 2*count)
		want := make([]float32, len(reaches))
		largest := reach(reaches, x, weight)
		if reachGo(want, x, weight); !near(reaches, want, 1e-6) || largest != slices.Max(reaches) || !intact() {
			t.Fatalf("the reaches are %v up to %v, not %v", reaches, largest, want)
		}

		got, intact := guarded(r, count*leftLanes)
		want = make([]float32, len(got))
		quantizeGroups(got, x, reaches, 5000/largest)
		if quantizeGroupsGo(want, x, reaches, 5000/largest); !slices.Equal(bytesOf(got), bytesOf(want)) || !intact() {
			t.Fatalf("%d groups are %v, not %v", count, bytesOf(got), bytesOf(want))
		}

		got, intact = guarded(r, count*groupLanes*active.panel)
		for i := range bytesOf(got) {
			bytesOf(got)[i] = uint8(r.IntN(255) - 127)
		}
		want = slices.Clone(got)
		if unsign(got) != unsignGo(want) || !slices.Equal(bytesOf(got), bytesOf(want)) || !intact() {
			t.Fatalf("a panel of %d groups differs", count)
		}
	}
}

// A sum is greatest where a row is parallel to a column, as each is here to one.
func TestShortSumsNeitherSaturateNorOverflow(t *testing.T) {
	needShortSums(t)
	r := rand.New(rand.NewPCG(3, 4))
	kernel := tileShortSums
	defer func() { tileShortSums = kernel }()
	for name, draw := range map[string]func(k int) float32{
		"equal":  func(int) float32 { return 1 },
		"signs":  func(int) float32 { return float32(2*r.IntN(2) - 1) },
		"pairs":  func(k int) float32 { return float32(1 - min(k%group/2, 1)) },
		"sparse": func(int) float32 { return float32(r.IntN(8)/7) * (r.Float32() - 0.5) },
		"normal": func(int) float32 { return float32(r.NormFloat64()) },
	} {
		for _, size := range []float32{1, -1, 1e-15, 1e-25} {
			rows, depth := 1+r.IntN(40), 1+r.IntN(200)
			if size == -1 {
				rows, depth = 2, 70_000
			}
			a, b := NewMatrix(make([]float32, rows*depth), rows, depth), NewMatrix(make([]float32, rows*depth), depth, rows)
			for i := range a.Data {
				a.Data[i] = draw(i % depth)
			}
			transpose(b, a)
			Scale(a.Data, size, a.Data)
			var packed Packed
			packed.Pack(b, Int8)
			by := func(run tile) []float32 {
				c := NewMatrix(make([]float32, rows*rows), rows, rows)
				tileShortSums = run
				Product(c, a, &packed, nil, new(Scratch))
				return c.Data
			}
			if !slices.Equal(by(kernel), by(tileShortSumsGo)) {
				t.Errorf("%s times %v: the sums are not exact", name, size)
			}
		}
	}
}
