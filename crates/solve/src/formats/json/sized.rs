//! Maps in anyone's JSON: lists of rows, and flat lists in or under an object that states their size.

use super::Findings;
use super::value::{Flat, Object, Value};
use crate::fault::{Result, excerpt, fault, refuse};
use crate::formats::{Context, Maps};
use crate::found::{View, check_count};
use crate::stated::{COLS, HEIGHT, ROWS, Stated, WIDTH};

/// Rows first, as in NumPy.
const SHAPE: &[&str] = &["shape", "dims", "dim"];
const SIZE: &[&str] = &["size", "dimensions"];

/// Notes a field that may be a map.
pub fn note(findings: &mut Findings, key: &str, value: &Value) -> Result {
    let is_size = SHAPE.iter().chain(SIZE).any(|name| key.eq_ignore_ascii_case(name));
    match value {
        _ if findings.editor.is_some() => {}
        Value::Rows(view) => findings.nested.push(view.clone()),
        Value::List(list) if list.len > 0 && !is_size => findings.flat.push(list.clone()),
        _ => {}
    }
    check_count(findings.len())
}

fn stated(context: &Context, object: &Object) -> Option<Stated> {
    let pair = |keys| match object.get(keys)? {
        Value::List(list) if list.len == 2 && list.no_cell.is_none() => {
            let [a, b] = [0, 1]
                .map(|index| usize::try_from(context.cells.values()[list.first + index]).ok());
            a.zip(b)
        }
        _ => None,
    };
    let sides = |down, across| object.count(down).zip(object.count(across));
    match object.get(SIZE).or(object.get(SHAPE)) {
        Some(&Value::Size(rows, cols)) => Some(Stated::in_pixels_or_cells((rows, cols))),
        _ => (sides(ROWS, COLS).or(pair(SHAPE)).map(Stated::in_cells))
            .or(sides(HEIGHT, WIDTH).map(Stated::in_pixels_or_cells))
            .or(pair(SIZE).map(Stated::either_way_round)),
    }
}

/// Holds the lists in this object to the size that it states.
pub fn judge(context: &mut Context, findings: &mut Findings, object: &Object) -> Result<Value> {
    let flat = findings.flat.split_off(object.flat_before);
    let Some(size) = stated(context, object).or_else(|| from_one_side(object, &flat, findings))
    else {
        findings.flat.extend(flat);
        return Ok(Value::Other);
    };
    let (fitting, others): (Vec<_>, Vec<_>) =
        flat.into_iter().partition(|list| Some(list.len) == size.area());
    let nested = findings.nested.split_off(object.nested_before);
    let (agreeing, nested): (Vec<_>, Vec<_>) =
        nested.into_iter().partition(|view| size.agrees(view));

    // If the size fits nothing, it was meant for the largest list.
    if fitting.is_empty() && agreeing.is_empty() {
        let list = others.iter().filter(|list| list.no_tile.is_none()).max_by_key(|list| list.len);
        match (nested.iter().max_by_key(|view| view.len()), list) {
            (Some(view), _) if list.is_none_or(|list| list.len <= view.len()) => {
                context.warnings.extend(size.check(view)?)
            }
            // A pair is more likely a position.
            (_, Some(list)) if list.len > 2 => {
                context.cells.area(size.rows, size.cols)?;
                refuse!(
                    "the size says {size}, but \"{}\" has {} cells",
                    excerpt(&list.key),
                    list.len
                )
            }
            _ => {}
        }
    }
    let is_by_columns =
        object.text("order").is_some_and(|order| order == "F" || order.starts_with("col"))
            || matches!(object.get(&["fortran_order"]), Some(Value::Flag(true)));
    // Beside rows of the same size, a flat list holds their labels.
    for list in fitting.into_iter().filter(|_| agreeing.is_empty() || size.rows.min(size.cols) > 1)
    {
        list.no_cell.map_or(Ok(()), Err)?;
        let (rows, cols) = size.shape_of_flat(context.reading.shape)?;
        let view = if is_by_columns {
            View::new(list.first, cols, rows).transposed()
        } else {
            View::new(list.first, rows, cols)
        };
        findings.sized.push(View { layer: Some(list.key), ..view });
    }
    findings.sized.extend(agreeing);
    findings.nested.extend(nested);
    findings.flat.extend(others);
    Ok(Value::Size(size.rows, size.cols))
}

/// One side is enough for the only list there is.
fn from_one_side(object: &Object, flat: &[Flat], findings: &Findings) -> Option<Stated> {
    let ([list], true) = (flat, findings.nested.len() == object.nested_before) else { return None };
    let other = |side: usize| (side > 0 && list.len > 2).then(|| list.len.div_ceil(side));
    let by_cols =
        object.count(COLS).or(object.count(WIDTH)).and_then(|cols| Some((other(cols)?, cols)));
    let by_rows =
        object.count(ROWS).or(object.count(HEIGHT)).and_then(|rows| Some((rows, other(rows)?)));
    let square = object
        .count(SIZE)
        .filter(|side| side.checked_mul(*side) == Some(list.len))
        .map(|side| (side, side));
    by_cols.or(by_rows).or(square).map(Stated::in_cells)
}

/// Nothing, if the text reader should have a look.
pub fn maps(context: &mut Context, findings: &mut Findings) -> Result<Option<Maps>> {
    let wanted = context.reading.layer.as_deref();
    let mut views = std::mem::take(&mut findings.sized);
    // A list whose size is stated goes before any that is merely a list of lists.
    if views.is_empty() && findings.has_broken_rows && wanted.is_none() {
        return Ok(None);
    } else if views.is_empty() || wanted.is_some() {
        views.append(&mut findings.nested);
    }
    let longest =
        findings.flat.iter().filter(|list| list.no_cell.is_none()).max_by_key(|list| list.len);
    for list in findings.flat.iter().filter(|list| Some(list.key.as_str()) == wanted) {
        list.no_cell.clone().map_or(Ok(()), Err)?;
        if context.reading.shape.is_none() {
            refuse!(
                "\"{}\" is a flat list with no size: give one with --shape",
                excerpt(&list.key)
            );
        }
        let view = View::new(list.first, 1, list.len).reshaped(context.reading.shape)?;
        views.push(View { layer: Some(list.key.clone()), ..view });
    }
    if let Some(list) =
        longest.filter(|list| wanted.is_none() && views.iter().all(|view| view.len() < list.len))
        && let Some(read) = views.first().and_then(|view| view.layer.as_deref())
    {
        let (read, key) = (excerpt(read), excerpt(&list.key));
        context.warnings.push(fault!("\"{read}\" was read, but \"{key}\" is longer: pick one with --layer, and give a flat list its --shape"));
    }
    views.sort_by_key(|view| view.first);
    Ok((!views.is_empty()).then_some(("JSON", views)))
}
