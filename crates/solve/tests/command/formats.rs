//! Files that declare their format, other than the editors'.

use crate::{EXAMPLE, read, reads, reads_as, refuses, warns};
use dungeon_solve::found::Storage;
use std::io::{Seek, Write};

fn esri(no_data: &str, cells: &str) -> Vec<u8> {
    format!("NCOLS 3\nnrows 2\nxllcorner -105.5\nyllcenter 4e1\ncellsize 0.5\n{no_data}\n{cells}")
        .into_bytes()
}

#[test]
fn esri_grids() {
    let walled = "1 # 3 / 4 5 #";
    reads_as(&esri("NODATA_value 32767", " 1 32767 3\n 4 5 32767\n"), "", walled);
    reads_as(&esri("NODATA_value -9999.0", "1 -9999\n3 4\n5 -9999.00"), "", walled);
    reads_as(&esri("nodata_value nan", "1.0 nan 3 4 5 -NaN"), "", walled);
    reads_as(
        &esri(
            "NODATA_value -3.4028235e+38",
            "1 -3.4028234663852885981e+38 3\n4 5 -340282346638528859811704183484516925440",
        ),
        "",
        walled,
    );
    reads_as(&esri("NODATA_value -2147483648", "1 -2147483648 3\n4 5 nan"), "", walled);
    reads_as(&esri("NODATA_value 0", "nan 2 3\n4 5 6"), "--legend 2=0", "# 0 3 / 4 5 6");
    reads_as(b"# heights [m]\rncols,2\rnrows,1\rNODATA_value,9\r9,1\r", "", "# 1");
    reads_as(b"ncols 2 nrows 1 cellsize 0,5 NODATA_value 9\n1,0 9,0", "", "1 #");
    refuses(&esri("", "1,5 2,5 3,5"), "", ":7: ", "fraction");
    warns(&esri("", "1 -9999 3\n4 5 -9999"), "1 -9999 3 / 4 5 -9999", "--wall -9999", walled);
    refuses(&esri("", "1 2 3\n4 5"), "", ":7: ", "says 2 x 3, which is 6 cells, but there are 5");
    refuses(&esri("", "1 2 3\n4 5 6\n7"), "", ":7: ", "there are more");
    refuses(&esri("", "1 2 3\n4 5 6.5"), "", ":8: ", "fraction");
    refuses(b"ncols 100000\nnrows 100000\n1", "", ":1: ", "over the limit");
}

#[test]
fn pgm_images() {
    reads_as(b"P2\n# a comment\n3 2 # another\n9\n0 3\n9 1 7\n0\n", "", "0 3 9 / 1 7 0");
    reads_as(b"P5 2 2 255\n\x0A\x20\x23\xFF", "--wall 255", "10 32 / 35 #");
    reads_as(b"P5 2 1 65535 \x01\x02\xFF\xFFP5 1 1 1 \x01", "", "258 65535 // 1");
    reads(b"P2\n-2 -3 3\n-5 -10 1\n0 30 -5", "");
    refuses(b"P2 2 2 9 1 2 3", "", ": ", "there are 3");
    refuses(b"P2 2 1 9 1 2 3", "", ": ", "more pixels");
    refuses(b"P2 2 1 9 1 10", "", ": ", "above the header's largest");
    refuses(b"P5 100000 100000 255\n", "", ": ", "over the limit");
}

fn npy(kind: &str, is_fortran: bool, shape: &str, data: impl IntoIterator<Item = u8>) -> Vec<u8> {
    let order = if is_fortran { "True" } else { "False" };
    let header = format!(
        "{:117}\n",
        format!("{{'descr': '{kind}', 'fortran_order': {order}, 'shape': ({shape}), }}")
    );
    b"\x93NUMPY\x01\x00\x76\x00".iter().copied().chain(header.bytes()).chain(data).collect()
}

fn on_disk(bytes: &[u8]) -> std::fs::File {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(bytes).and_then(|()| file.rewind()).unwrap();
    file
}

#[test]
fn npy_arrays_of_every_type_and_order_from_a_pipe_or_a_file() {
    let (by_rows, by_columns) =
        ([-2, -3, 3, -5, -10, 1, 0, 30, -5], [-2, -5, 0, -3, -10, 30, 3, 1, -5]);
    for (kind, size) in [('i', 1), ('i', 2), ('i', 4), ('i', 8), ('f', 4), ('f', 8)] {
        for (end, is_fortran) in [('<', false), ('<', true), ('>', false), ('>', true)] {
            let bytes = |cell: i64| {
                let mut bytes = match (kind, size) {
                    ('f', 4) => (cell as f32).to_le_bytes().to_vec(),
                    ('f', _) => (cell as f64).to_le_bytes().to_vec(),
                    _ => cell.to_le_bytes()[..size].to_vec(),
                };
                if end == '>' {
                    bytes.reverse();
                }
                bytes
            };
            let cells = if is_fortran { by_columns } else { by_rows };
            let array = npy(
                &format!("{end}{kind}{size}"),
                is_fortran,
                "3, 3",
                cells.into_iter().flat_map(bytes),
            );
            reads(&array, "");
            let file = on_disk(&array);
            assert_eq!(read(&file, Some(&file), ""), Ok((EXAMPLE.into(), String::new())));
        }
    }
    reads_as(&npy("|u1", false, "2, 1", [255, 1]), "--wall 1", "255 / #");
    reads_as(&npy("|b1", false, "2,", [0, 1]), "", "0 1");
    reads_as(&npy("|i1", false, "2, 2, 2", 1..=8), "", "1 2 / 3 4 // 5 6 / 7 8");
    reads_as(&npy("|i1", true, "2, 2, 2", 1..=8), "", "1 5 / 3 7 // 2 6 / 4 8");
    reads_as(&npy("<f4", false, "1, 1", f32::NAN.to_le_bytes()), "--legend nan=wall", "#");
}

#[test]
fn signed_npy_cells_stay_in_their_file() {
    let array = npy("|i1", false, "1, 3", [1, 0x80, 3]);
    for (flags, is_mapped, cells) in
        [("", true, "1 -128 3"), ("--wall -128", true, "1 # 3"), ("--wall 3", false, "1 -128 #")]
    {
        let file = on_disk(&array);
        let found =
            dungeon_solve::read(&file, Some(&file), &crate::arguments(flags).reading).unwrap();
        assert_eq!(matches!(found.storage, Storage::Mapped { .. }), is_mapped);
        let file = on_disk(&array);
        assert_eq!(read(&file, Some(&file), flags).unwrap().0, cells);
    }
}

#[test]
fn bad_npy_arrays() {
    for (array, cause) in [
        (npy("|i1", false, "2, 2", [1, 2, 3]), "shorter"),
        (npy("|i1", false, "1, 2", [1, 2, 3]), "longer"),
        (npy("|i1", false, "0, 2", []), "empty"),
        (npy("|i1", false, "100000, 100000", []), "over the limit"),
        (npy("|i1", false, "4294967296, 4294967296, 4", []), "over the limit"),
        (npy("|i1", false, "1, 1, 1, 1", [1]), "4 dimensions"),
        (npy("<f8", false, "1, 1", 0.5f64.to_le_bytes()), "fraction"),
        (npy("<f8", false, "1, 1", f64::NAN.to_le_bytes()), "--legend nan=wall"),
        (npy("<u4", false, "1, 1", [0xFF; 4]), "32-bit"),
        (npy("<c8", false, "1, 1", [0; 8]), "astype"),
        (b"\x93NUMPY\x01\x00\xFF\x00{".to_vec(), "cut short"),
    ] {
        refuses(&array, "", ": ", cause);
        let file = on_disk(&array);
        assert!(read(&file, Some(&file), "").unwrap_err().contains(cause));
    }
}

#[test]
fn json_with_a_size() {
    let cells = "1 2 3 / 4 5 6";
    for file in [
        r#"{"rows": 2, "cols": 3, "cells": [1, 2, 3, 4, 5, 6]}"#,
        "{\"data\": [1, 2,\n3, 4,\n5, 6], \"Height\": 2, \"Width\": 3, \"spawns\": [[0, 0], [1, 2]]}",
        r#"{"shape": [2, 3], "order": "F", "values": [1, 4, 2, 5, 3, "6"]}"#,
        r#"{"size": {"w": 3, "h": 2}, "level": {"tiles": [1, 2, 3, 4, 5, 6.0]}, "start": [0, 0]}"#,
        r#"{"width": 3, "data": [1, 2, 3, 4, 5, 6]}"#,
        r#"{"rows": 2, "cols": 3, "path": [[0, 0], [0, 1]], "grid": [[1, 2, 3], [4, 5, 6]]}"#,
        r#"{"columns": [0, 1, 2], "index": [0, 1], "data": [[1, 2, 3], [4, 5, 6]]}"#,
        r#"{"map": [[1, 2, 3], [4, 5, 6],], "is_hard": True} // not quite JSON"#,
    ] {
        reads_as(file.as_bytes(), "", cells);
    }
    reads_as(b"{\"m\": [[1]]}\n{\"m\": [[2, 3]]}\n", "", "1 // 2 3");
    reads_as(br#"[{"w": 2, "h": 1, "m": [1, 2]}, {"w": 1, "h": 1, "m": [3]}]"#, "", "1 2 // 3");
    reads_as(br#"{"m": [[1, null]]}"#, "--legend null=wall", "1 #");
    let layers = br#"{"width": 2, "height": 1, "floor": [1, 2], "traps": [3, 4]}"#;
    refuses(layers, "", "", "\"floor\", \"traps\" with --layer");
    reads_as(layers, "--layer traps", "3 4");
    refuses(layers, "--layer roof", "", "no layer \"roof\", only \"floor\", \"traps\"");
    let unordered = br#"{"size": [3, 2], "data": [1, 2, 3, 4, 5, 6]}"#;
    refuses(unordered, "", ":1: ", "--shape 2x3");
    reads_as(unordered, "--shape 2x3", cells);
    let sizeless = br#"{"spawns": [[0, 0]], "data": [1, 2, 3, 4, 5, 6]}"#;
    assert!(read(&sizeless[..], None, "").unwrap().1.contains("\"data\" is longer"));
    reads_as(sizeless, "--layer data --shape 2x3", cells);
    assert!(
        read(&br#"{"width": 64, "height": 32, "m": [[1, 2]]}"#[..], None, "")
            .unwrap()
            .1
            .contains("pixels")
    );
}

#[test]
fn json_that_is_refused() {
    refuses(br#"{"rows": 2, "cols": 3, "cells": [1, 2, 3, 4, 5]}"#, "", ":1: ", "says 2 x 3");
    refuses(
        br#"{"rows": 3, "cols": 3, "cells": [[1, 2, 3], [4, 5, 6]]}"#,
        "",
        ":1: ",
        "says 3 x 3",
    );
    refuses(br#"{"rows": 1, "cols": 3, "cells": [1, 2.5, 3]}"#, "", ":1: ", "fraction");
    refuses(br#"{"rows": 1, "cols": 3, "cells": [1, 4294967295, 3]}"#, "", ":1: ", "32-bit");
    refuses(b"{\"spawns\": [[0, 0]],\n\"map\": [[1, 2], [3]]}", "", ":2: ", "has 1 cell");
    refuses(br#"{"a": [1, 2], "b": [3, 4]}"#, "", ":1: ", "orient=\"values\"");
    refuses(br#"[{"0": 1, "1": 2}, {"0": 3, "1": 4}]"#, "", ":1: ", "orient=\"values\"");
}

#[test]
fn other_formats_are_named_with_a_way_to_export() {
    for (file, name, remedy) in [
        (&b"PK\x03\x04....[Content_Types].xml....xl/workbook.xml"[..], ".xlsx", "CSV"),
        (b"PK\x03\x04....arr_0.npy", ".npz", "numpy.save"),
        (b"MATLAB 5.0 MAT-file", ".mat", "writematrix"),
        (b"\x89PNG\r\n", "PNG", "PGM"),
        (b"II*\0", "GeoTIFF", "gdal_translate"),
        (b"\x1F\x8B\x08", "gzip", "unpack"),
        (b"P3\n1 1\n255\n0 0 0", "PPM", "PGM"),
        (
            b"%%MatrixMarket matrix array integer general\n2 2\n1\n2\n3\n4",
            "Matrix Market",
            "mmread",
        ),
        (
            b"# name: A\n# type: int32 matrix\n# ndims: 2\n 2 2\n 1\n 2\n 3\n 4",
            "Octave",
            "csvwrite",
        ),
        (b"<table><tr><td>1</td></tr></table>", "HTML", "CSV"),
    ] {
        refuses(file, "", "", name);
        refuses(file, "", "", remedy);
    }
    reads_as(
        b"# Created by Octave 8\n# name: A\n# type: matrix\n# rows: 1\n# columns: 2\n -1 2\n\n\n",
        "",
        "-1 2",
    );
}
