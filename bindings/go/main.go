// go run main.go
package main

// #cgo pkg-config: dungeon
// #include <dungeon.h>
import "C"

import (
	"errors"
	"fmt"
	"log"
	"math"
)

func minHP(cells []int32, cols int) (int32, error) {
	if len(cells) == 0 || cols < 1 || len(cells)%cols != 0 {
		return 0, errors.New("expected whole rows of cells")
	}
	var hp C.int32_t
	status := C.dungeon_min_hp((*C.int32_t)(&cells[0]), C.size_t(len(cells)/cols), C.size_t(cols), &hp)
	if status != C.DUNGEON_OK {
		return 0, errors.New(C.GoString(C.dungeon_status_message(status)))
	}
	return int32(hp), nil
}

func main() {
	hp, err := minHP([]int32{-2, -3, 3, -5, -10, 1, 0, 30, -5}, 3)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("minimum HP:", hp)
	if _, err := minHP([]int32{math.MinInt32}, 1); err != nil {
		fmt.Println("error:", err)
	}
}
