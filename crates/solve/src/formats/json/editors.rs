//! The layers in Tiled's and LDtk's JSON.

use super::Findings;
use super::value::{Object, Value};
use crate::fault::{Result, excerpt, refuse};
use crate::formats::{Context, Maps, tiled};
use crate::found::View;

const LDTK: &str = "LDtk IntGrid layer";

/// The format that this key gives away.
pub fn of_key(key: &str) -> Option<&'static str> {
    match key {
        "__header__" | "layerInstances" | "intGridCsv" => Some(LDTK),
        "tiledversion" | "nextobjectid" => Some(tiled::FORMAT),
        _ => None,
    }
}

/// These are most of an editor's file.
pub fn has_no_map(key: &str) -> bool {
    matches!(
        key,
        "defs"
            | "autoLayerTiles"
            | "gridTiles"
            | "entityInstances"
            | "fieldInstances"
            | "tilesets"
            | "objects"
    )
}

pub fn maps(format: &'static str, layers: Vec<View>) -> Result<Maps> {
    match (layers.is_empty(), format) {
        (false, _) => Ok((format, layers)),
        (true, LDTK) => refuse!(
            "this LDtk file has no IntGrid layer: if its levels are saved separately, pass one of those .ldtkl files"
        ),
        (true, _) => Err(tiled::no_layer()),
    }
}

/// Takes the object as a layer, a level or a whole map, if it is one.
pub fn judge(context: &mut Context, findings: &mut Findings, object: &Object) -> Result {
    if object.text("type") == Some("tilelayer") {
        findings.editor = Some(tiled::FORMAT);
        findings.layers.push(tile_layer(context, object)?);
    } else if let Some(Value::List(list)) = object.get(&["intGridCsv"]) {
        // Layers of other kinds have this list too, and leave it empty.
        if object.text("__type").map_or(list.len > 0, |kind| kind == "IntGrid") {
            let view = sized(context, object, "__identifier", ["__cHei", "__cWid"], list.first)?;
            list.no_cell.clone().map_or(Ok(()), Err)?;
            tiled::check_count(
                view.layer.as_deref().unwrap_or(""),
                view.rows,
                view.cols,
                list.len,
            )?;
            findings.layers.push(view);
        }
    } else if object.get(&["layerInstances"]).is_some() {
        for view in &mut findings.layers[object.layers_before..] {
            view.level = object.text("identifier").map(Into::into);
        }
    } else if let Some(orientation) =
        object.text("orientation").filter(|_| findings.editor == Some(tiled::FORMAT))
    {
        context.warnings.extend(tiled::of_orientation(orientation));
        let size = object.count(&["height"]).zip(object.count(&["width"]));
        let differs = |view: &&View| size.is_some_and(|size| size != (view.rows, view.cols));
        if let Some(view) = findings.layers[object.layers_before..].iter().find(differs) {
            refuse!(
                "the size of the layer \"{}\" is not that of the map",
                excerpt(view.layer.as_deref().unwrap_or(""))
            );
        }
    }
    Ok(())
}

fn sized(
    context: &Context,
    layer: &Object,
    name: &str,
    sides: [&str; 2],
    first: usize,
) -> Result<View> {
    let name = layer.text(name).unwrap_or("");
    let [Some(rows), Some(cols)] = sides.map(|side| layer.count(&[side])) else {
        refuse!("the layer \"{}\" lacks its {} or its {}", excerpt(name), sides[1], sides[0]);
    };
    context.cells.area(rows, cols)?;
    Ok(View { layer: Some(name.into()), ..View::new(first, rows, cols) })
}

fn tile_layer(context: &mut Context, layer: &Object) -> Result<View> {
    if layer.get(&["chunks"]).is_some() {
        return Err(tiled::infinite());
    }
    let mut view = sized(context, layer, "name", ["height", "width"], context.cells.len())?;
    let name = layer.text("name").unwrap_or("");
    let count = match layer.get(&["data"]) {
        _ if context.reading.layer.as_deref().is_some_and(|wanted| wanted != name) => view.len(),
        Some(Value::List(list)) => {
            list.no_tile.clone().map_or(Ok(()), Err)?;
            view.first = list.first;
            for tile in &mut context.cells.values_mut()[list.first..][..list.len] {
                *tile = tiled::tile(*tile as u32);
            }
            list.len
        }
        Some(Value::Text(text)) => {
            tiled::unpack(
                &mut context.cells,
                text.trim().as_bytes(),
                layer.text("compression").unwrap_or(""),
                view.len(),
            )?;
            context.cells.len() - view.first
        }
        _ => 0,
    };
    tiled::check_count(name, view.rows, view.cols, count).map(|()| view)
}
