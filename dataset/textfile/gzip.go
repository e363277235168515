package textfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
)

// CheckPacking refuses data that unpacks to more than [MaxPackingRatio] allows.
func CheckPacking(packed, unpacked int64) error {
	if unpacked > max(32<<20, MaxPackingRatio*packed) {
		return fmt.Errorf("unpacks to over %d times its size, the limit", MaxPackingRatio)
	}
	return nil
}

func gunzip(r io.Reader) (io.Reader, error) {
	packed := &counter{r: r}
	unpacked, err := gzip.NewReader(bufio.NewReaderSize(packed, bufferBytes))
	if err != nil {
		return nil, gzipError(err)
	}
	return &gunzipper{packed: packed, unpacked: counter{r: unpacked}}, nil
}

type counter struct {
	r io.Reader
	n int64
}

func (c *counter) Read(p []byte) (int, error) {
	n, err := c.r.Read(p)
	c.n += int64(n)
	return n, err
}

type gunzipper struct {
	packed   *counter
	unpacked counter
	lines    int64
}

func (g *gunzipper) Read(p []byte) (int, error) {
	n, err := g.unpacked.Read(p)
	if err := CheckPacking(g.packed.n, g.unpacked.n); err != nil {
		return 0, fmt.Errorf("%w; unpack it first if it is real data", err)
	}
	// A row in memory takes far more than its bytes.
	if g.lines += int64(bytes.Count(p[:n], []byte("\n"))); g.lines > max(1_000_000, g.packed.n) {
		return 0, errors.New("unpacks to more lines than it has bytes, the limit; unpack it first if it is real data")
	}
	if err != nil && !errors.Is(err, io.EOF) {
		err = gzipError(err)
	}
	return n, err
}

func gzipError(err error) error {
	if errors.Is(err, io.EOF) { // which callers would take for the proper end
		err = io.ErrUnexpectedEOF
	}
	return fmt.Errorf("the gzip data is cut short or damaged: %w", err)
}
