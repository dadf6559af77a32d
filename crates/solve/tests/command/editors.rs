//! Tiled and LDtk.

use crate::{read, reads_as, refuses};
use base64::{Engine, engine::general_purpose::STANDARD};
use flate2::{Compression, read::GzEncoder, read::ZlibEncoder};
use std::io::Read;

/// Two are flipped, and one has the bit that only hexagons use.
const TILES: [u32; 6] = [1, 0x8000_0002, 0, 0xE000_0003, 0x1000_0001, 300];
const CELLS: &str = "1 2 0 / 3 1 300";

fn packed(tiles: &[u32], compression: &str) -> String {
    let (bytes, mut packed): (Vec<_>, _) =
        (tiles.iter().flat_map(|tile| tile.to_le_bytes()).collect(), Vec::new());
    match compression {
        "zlib" => {
            _ = ZlibEncoder::new(&bytes[..], Compression::fast()).read_to_end(&mut packed).unwrap()
        }
        "gzip" => {
            _ = GzEncoder::new(&bytes[..], Compression::fast()).read_to_end(&mut packed).unwrap()
        }
        "zstd" => {
            packed = ruzstd::encoding::compress_to_vec(
                &bytes[..],
                ruzstd::encoding::CompressionLevel::Fastest,
            )
        }
        _ => packed = bytes,
    }
    STANDARD.encode(packed)
}

fn tmx(layers: &[(&str, &str)]) -> Vec<u8> {
    let layer = |(name, data): &(_, _)| {
        format!("<group><layer name=\"{name}\" width=\"3\" height=\"2\">\n{data}</layer></group>")
    };
    let tileset = r#"<tileset firstgid="1" source="missing.tsx"><tile id="7"/></tileset>"#;
    let layers: String = layers.iter().map(layer).collect();
    format!("<?xml version=\"1.0\"?>\n<!-- 1 2 -->\n<map width=\"3\" height=\"2\">{tileset}{layers}</map>").into_bytes()
}

fn tmj(layers: &[(&str, &str)]) -> Vec<u8> {
    let layer = |(name, data): &(_, _)| {
        format!(r#"{{{data}, "height": 2, "name": "{name}", "type": "tilelayer", "width": 3}}"#)
    };
    let layers = layers.iter().map(layer).collect::<Vec<_>>().join(",");
    let group = format!(r#"{{"layers": [{layers}], "name": "all", "type": "group"}}"#);
    format!(r#"{{"height": 2, "layers": [{group}], "orientation": "orthogonal", "tilesets": [{{"a": [[1]]}}], "width": 3}}"#).into_bytes()
}

fn in_both(tiles: &[u32], compression: &str) -> [Vec<u8>; 2] {
    let data = packed(tiles, compression);
    [
        tmx(&[(
            "a",
            &format!(
                "<data encoding=\"base64\" compression=\"{compression}\">\n   {data}\n  </data>"
            ),
        )]),
        tmj(&[(
            "a",
            &format!(
                r#""compression": "{compression}", "data": "{}", "encoding": "base64""#,
                data.replace('/', "\\/")
            ),
        )]),
    ]
}

#[test]
fn tiled_layers_in_every_encoding() {
    let list = TILES.map(|tile| tile.to_string()).join(",\n");
    reads_as(&tmx(&[("a", &format!("<data encoding=\"csv\">\n{list}\n</data>"))]), "", CELLS);
    reads_as(
        &tmj(&[("a", &format!("\"data\": [{list}]"))]),
        "--legend 0=wall,300=-5",
        "1 2 # / 3 1 -5",
    );
    let elements = TILES
        .map(|tile| if tile == 0 { "<tile/>".into() } else { format!("<tile gid=\"{tile}\"/>") });
    reads_as(&tmx(&[("a", &format!("<data>{}</data>", elements.concat()))]), "", CELLS);
    for compression in ["", "zlib", "gzip", "zstd"] {
        in_both(&TILES, compression).iter().for_each(|file| reads_as(file, "", CELLS));
        in_both(&TILES[1..], compression)
            .iter()
            .for_each(|file| refuses(file, "", "", "there are 5"));
        in_both(&[0; 100_000], compression)
            .iter()
            .for_each(|file| refuses(file, "", "", "there are more"));
    }
}

#[test]
fn several_layers_are_listed_until_one_is_picked() {
    let csv = |list| format!("<data encoding=\"csv\">{list}</data>");
    for file in [
        tmx(&[("Floor", &csv("1,1,1,1,1,1")), ("R&amp;D", &csv("1,2,3,4,5,6"))]),
        tmj(&[("Floor", "\"data\": [1,1,1,1,1,1]"), ("R&D", "\"data\": [1,2,3,4,5,6]")]),
    ] {
        refuses(&file, "", "", "\"Floor\", \"R&D\" with --layer");
        refuses(&file, "--layer Roof", "", "only \"Floor\", \"R&D\"");
        reads_as(&file, "--layer R&D", "1 2 3 / 4 5 6");
        reads_as(&file, "--layer Floor", "1 1 1 / 1 1 1");
    }
}

#[test]
fn bad_tiled_maps() {
    let with = |data| tmx(&[("a", data)]);
    refuses(&with("<data encoding=\"csv\">1,2,3,4,5</data>"), "", "", "there are 5");
    refuses(&with("<data encoding=\"csv\">1,2,3,4,5,6,7</data>"), "", "", "there are more");
    refuses(&with("<data encoding=\"csv\">1,2,3,4,5 6</data>"), "", "", "out of place");
    refuses(&with("<data encoding=\"base64\" compression=\"zlib\">AAAA</data>"), "", "", "damaged");
    refuses(&with("<data encoding=\"base64\" compression=\"lz4\">AAAA</data>"), "", "", "lz4");
    refuses(&with("<data encoding=\"csv\">1,2,3,4,5,6</data>")[..230], "", "", "");
    refuses(&tmx(&[]), "", "", "no tile layer");
    refuses(b"<map infinite=\"1\"></map>", "", "", "Infinite");
    refuses(
        &tmj(&[("a", "\"chunks\": [{\"data\": [1], \"width\": 1, \"height\": 1}]")]),
        "",
        "",
        "Infinite",
    );
    refuses(
        b"<map width=\"2\" height=\"2\"><layer width=\"1\" height=\"1\"/></map>",
        "",
        "",
        "not that of the map",
    );
    refuses(b"<map><layer width=\"99999\" height=\"99999\"/></map>", "", "", "over the limit");
    let hexagons = b"<map orientation=\"hexagonal\" width=\"1\" height=\"1\"><layer><data><tile/></data></layer></map>";
    assert!(read(&hexagons[..], None, "").unwrap().1.contains("hexagonal"));
}

fn level(name: &str, grid: &str) -> String {
    let entities = r#"{"__identifier": "Foes", "__type": "Entities", "__cWid": 3, "__cHei": 2, "intGridCsv": [], "entityInstances": [{"px": [8, 8]}]}"#;
    let walls = format!(
        r#"{{"__identifier": "Walls", "__type": "IntGrid", "__cWid": 3, "__cHei": 2, "intGridCsv": [{grid}]}}"#
    );
    format!(r#"{{"identifier": "{name}", "pxWid": 48, "layerInstances": [{entities}, {walls}]}}"#)
}

#[test]
fn ldtk_levels() {
    reads_as(level("A", "0,1,\n0,0,\n2,0").as_bytes(), "--legend 1=wall,2=-5", "0 # 0 / 0 -5 0");
    let project = format!(
        r#"{{"__header__": {{}}, "defs": {{"p": [[1]]}}, "levels": [{}, {}]}}"#,
        level("A", "1,2,3,4,5,6"),
        level("B", "0,0,0,0,0,1")
    );
    reads_as(project.as_bytes(), "--layer Walls", "1 2 3 / 4 5 6 // 0 0 0 / 0 0 1");
    refuses(level("A", "0,1,\n0,0").as_bytes(), "", ":2: ", "says 2 x 3");
    refuses(level("A", "0,1,\n0,0,\n2,0,").as_bytes(), "", ":3: ", "damaged");
    refuses(br#"{"levels": [{"layerInstances": null}]}"#, "", "", ".ldtkl");
}
