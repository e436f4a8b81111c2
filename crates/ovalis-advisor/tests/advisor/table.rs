//! Tables as people and spreadsheets save them.

use ovalis_advisor::fit::{Table, TableOptions};

const CLEAN: [(f64, f64); 3] = [(512.0, 63.9), (1024.0, 142.7), (2048.0, 1585.0)];

fn parse(text: impl AsRef<[u8]>) -> Result<Table, String> {
    Table::parse(text.as_ref(), &TableOptions::default()).map_err(|error| error.to_string())
}

#[test]
fn every_ordinary_form_gives_the_clean_points() {
    let forms = [
        "bits,ms\n512,63.9\n1024,142.7\n2048,1585\n",
        "512,63.9\n1024,142.7\n2048,1585",
        "\u{feff}bits,ms\r\n512,63.9\r\n1024,142.7\r\n2048,1585\r\n",
        "bits,ms\r512,63.9\r1024,142.7\r2048,1585\r",
        "bits\tms\n512\t63,9\n1024\t142,7\n2048\t1585\n",
        "sep=;\nbits;ms\n512;63,9\n1.024;142,7\n2.048;1.585,0\n",
        "bits;ms\n512;63,9\n1 024;142,7\n2\u{a0}048;1'585\n",
        "\"bits\",\"ms\"\n512,\"63,9\"\n1024,\"142,7\"\n2048,1585\n",
        "bits, ms\n 512, 63.9\n \"1024\", 142.7\n\"2,048\",\"1,585\"\n",
        "RSA on card 3, 2021,\n,\nbits,ms\n512,63.9\n\n,\n1024,142.7\n2048,1585\nTotal,1791.6\nSource: lab 2\n",
        ",bits,ms\n0,512,63.9\n1,1024,142.7\n2,2048,1585\n",
        "card,time (ms),key size\nA,63.9,512\nA,142.7,1024\nA,1.585e3,2048\n",
        "bits,ms\n512,63.9\n768,\n896,n/a\n1024,142.7\n2048,1585\n",
        "size,time\n512 bits,63.9 ms\n1024 bits,142.7ms\n2048 bits,1.585 s\n",
        "# card 3 of 12\n 512   63.9\n1024  142.7\n2048 1585\n",
        "| bits | ms |\n|---|---|\n| 512 | 63.9 |\n| 1024 | 142.7 |\n| 2048 | 1585 |\n",
        "key size\t512\t1024\t2048\nprivate\t63.9\t142.7\t1585\n",
    ];
    for form in forms {
        assert_eq!(parse(form).map(|table| table.points), Ok(CLEAN.into()), "{form:?}");
    }
    let utf16: Vec<u8> = forms[2].encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(parse(utf16).unwrap().points, CLEAN);
    assert_eq!(parse(b"bits,\xb5s\n512,63.9\n").unwrap().y_label, "µs");
}

#[test]
fn what_cannot_be_read_safely_is_named() {
    let cases = [
        (
            "bits;ms\n512;640\n1024;1.427\n",
            "line 3: '1.427' may have a decimal mark or a thousands",
        ),
        ("bits,ms\n512,63,9\n1024,142,7\n", "line 2 has more cells than the header"),
        ("bits;ms\n512;63,9\n1024;142.7\n", "line 3: '142.7' does not have ','"),
        ("bits,ms\n512,63.9\n\n\n1024,14x2.7\n", "line 5: '14x2.7' is not a number"),
        ("bits,ms\n512,about 63.9\n768,95\n1024,142.7\n", "line 2: 'about 63.9' is not a number"),
        ("bits,ms\n512,６３．９\n1024,142.7\n", "line 2: '６３．９' is not a number"),
        ("bits,ms\n512,-3\n", "line 2: '-3' is not positive"),
        ("bits,ms\n512,3 ms\n768,4 cycles\n", "is not in ms"),
        ("bits\n512\n", "no row has two numbers"),
        ("", "no row has two numbers"),
        ("PK\x03\x04", "workbook"),
        (&"1,2\n".repeat(100_001), "100000 rows"),
    ];
    for (text, cause) in cases {
        let error = parse(text).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn an_incomplete_first_row_is_reported_and_is_not_the_header() {
    for row in ["256,n/a", "256,", ",40.5"] {
        let table = parse(format!("bits,ms\n{row}\n512,63.9\n1024,142.7\n2048,1585\n")).unwrap();
        assert_eq!((table.points, &*table.y_label), (CLEAN.into(), "ms"));
        assert!(table.notices[0].ends_with("1 (line 2)"), "{row}");
    }
}

#[test]
fn a_rule_of_dashes_is_not_the_header() {
    let table =
        parse("| ms | bits |\n|--:|--:|\n| 63.9 | 512 |\n| 142.7 | 1024 |\n| 1585 | 2048 |\n");
    assert_eq!(table.map(|table| (table.points, table.y_label)), Ok((CLEAN.into(), "ms".into())));
}

#[test]
fn options_settle_the_columns_and_the_decimal_mark() {
    let text = b"bits;private;public\n512;640;14\n1024;1.427;17\n2048;5.850;25\n";
    let mut options = TableOptions::default();
    options.decimal = Some(',');
    let table = Table::parse(text, &options).unwrap();
    assert_eq!(table.points[1], (1024.0, 1427.0));
    assert!(table.notices[0].contains("fitted 'private' against 'bits'"));
    for column in ["Public", "3"] {
        options.y = Some(column.into());
        assert_eq!(Table::parse(text, &options).unwrap().points[1], (1024.0, 17.0));
    }
}
