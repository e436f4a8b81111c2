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
        "size    time (ms)\n512     63.9\n1024    142.7\n2048    1.585 s\n",
        "time (ms)   key size\n63.9   512\n142.7   1024\n1585   2048\n",
        "bits,value,unit\n512,63.9,ms\n1024,142.7,ms\n2048,1.585,s\n",
        "bits,mean,stddev (ms),ops/s\n512,63.9,1,15.6\n1024,142.7,2,7\n2048,1585,3,0.63\n",
        "bits,ms\n512,63.9\nbits,ms\n1024,142.7\n2048,1585\n",
        "figure,bits,ms\nmean,512,63.9\nmean,1024,142.7\nmean,2048,1585\n",
        "bits,ms\n64 bytes,63.9\n1024,142.7\n2048,1585\n",
        "key,size,ms\nRSA-512,512,63.9\nRSA-1024,1024,142.7\nRSA-2048,2048,1585\n",
        "curve,length,ms\nP-256,512,63.9\nP-256,1024,142.7\nP-256,2048,1585\n",
        "bits,ms,card,run\n512,63.9,No 7,run 1\n1024,142.7,No 7,run 2\n2048,1585,No 7,run 3\n",
        "512,1024,2048\n63.9,142.7,1585\n",
        "ms,63.9,142.7,1585\nbits,512,1024,2048\n",
        ",RSA-512,RSA-1024,RSA-2048\nprivate,63.9,142.7,1585\n",
        "bits,512,1024,2048,Total\nms,63.9,142.7,1585,1791.6\n",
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
        ("bits\tms\n512\t1.234\n1024\t2.345\n", "give --decimal"),
        ("bits,ms\n1.024,1.234\n2.048,2.345\n", "'1.234' may have"),
        ("bits,ms\n512,60\nbits,s\n1024,0.14\n", "line 3: 's' starts another table"),
        ("bits ms\n512 63.9\n2048 1 585\n", "line 3 do not match those of line 2"),
        ("bits,ms,runs\n512,63.9±2,10\n", "'63.9±2' is not a number"),
        ("bits,ops/s\n512,15.6\n1024,7\n", "give --y"),
        ("RSA times, by key size\n512,50\n1024,80\n", "give --x and --y"),
        ("curve,n,ms\nP-192,10,50\nP-256,20,80\n", "give --x"),
        ("P-192,40,48,56,64\nP-256,64,80,88,96\n", "which column has the times"),
        ("op,bits,ms\nsign,512,50\nsign,768,80\nverify,512,5\nverify,768,8\n", "line 4: 'verify'"),
        ("bits,ms\n512,1e300\n", "out of range"),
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
    let mut with_y = |column: &str| {
        options.y = Some(column.into());
        Table::parse(text, &options).map(|table| table.points[1]).map_err(|e| e.to_string())
    };
    assert_eq!(with_y("priv"), Ok((1024.0, 1427.0)));
    assert_eq!(with_y("Public"), Ok((1024.0, 17.0)));
    assert_eq!(with_y("3"), Ok((1024.0, 17.0)));
    assert!(with_y("p").unwrap_err().contains("matches several"));
    assert!(with_y("4").unwrap_err().contains("no column of numbers is '4'"));
    assert!(parse(text).unwrap_err().ends_with("column 2 'private', column 3 'public'"));
}

#[test]
fn a_summary_behind_a_label_is_no_measurement() {
    let rows = "card,bits,ms\nA,512,63.9\nA,1024,142.7\nA,2048,1585\n";
    for summary in ["Total,3584,1791.6", "Average,1195,597.2", "A Total:,3,1791.6", "MAX,2048,1585"]
    {
        let table = parse(format!("{rows}{summary}\n")).unwrap();
        assert_eq!(table.points, CLEAN);
        assert_eq!(table.notices, ["rows left out as summaries: 1 (line 5)"]);
    }
    for summary in [
        "Summe,3584,1791.6",
        "Gesamt,3,1791.6",
        ",1194.67,597",
        "Moyenne,1195,597.2\nSomme,3584,1791.6",
    ] {
        let error = parse(format!("{rows}{summary}\n")).unwrap_err();
        assert!(error.starts_with("line 5: "), "{error}");
    }
    let doubling = parse("bytes,us\n16,1\n32,2\n64,4\n128,8\n256,16\n512,32\n1024,64\n4096,256\n");
    assert_eq!(doubling.unwrap().points.len(), 8);
}

#[test]
fn a_cell_with_a_unit_is_converted_to_the_headings() {
    for heading in ["bits,ms", "bits,Time [ms]", "bits,time/ms", "bits ms"] {
        let gap = if heading.contains(',') { "," } else { " " };
        let table =
            parse(format!("{heading}\n512{gap}63.9\n1024{gap}142.7\n2048{gap}1.6 s\n")).unwrap();
        assert_eq!(
            (table.points[0].1, table.points[2].1, table.y.unit),
            (63.9, 1600.0, Some("ms"))
        );
    }
    let table = parse("bits,seconds\n512,500 ms\n1024,2\n").unwrap();
    assert_eq!((table.points, table.y.unit), (vec![(512.0, 0.5), (1024.0, 2.0)], Some("s")));
    let error = parse("bits,time\n512,63.9\n2048,1.6 s\n").unwrap_err();
    assert!(error.contains("line 2: '63.9' has no unit"), "{error}");
}

#[test]
fn a_multiplier_is_refused() {
    for rows in ["512,63.9\n1k,142.7", "1k,142.7\n2k,1585", "1 KB,142.7", "512,63.9\n2048,1.6k"] {
        let error = parse(format!("bits,ms\n{rows}\n")).unwrap_err();
        assert!(error.contains("write the number out"), "{error}");
    }
    assert!(parse("size ms\n1 k 142.7\n2 k 1585\n").unwrap_err().contains("'1 k'"));
}

#[test]
fn a_point_in_a_size_separates_thousands_or_is_refused() {
    let sizes = |text: &str| parse(text).map(|table| [table.points[0].0, table.points[1].0]);
    assert_eq!(sizes("bits,ms\n1.024,142.7\n2.048,1585\n"), Ok([1024.0, 2048.0]));
    assert_eq!(sizes("size,ms\n512,63.9\n1.024,142.7\n"), Ok([512.0, 1024.0]));
    assert_eq!(sizes("size;ms\n1.024;142,7\n2.048;1585\n"), Ok([1024.0, 2048.0]));
    assert_eq!(sizes("size (kbit),ms\n0.512,63.9\n1.024,142.7\n"), Ok([0.512, 1.024]));
    assert_eq!(sizes("bits,ms\n512.000,63.9\n1024.000,142.7\n"), Ok([512.0, 1024.0]));
    for text in ["size,ms\n1.024,142.7\n2.048,1585\n", "bits,ms\n256.000,63.9\n384.000,142.7\n"] {
        assert!(sizes(text).unwrap_err().contains("give --decimal"), "{text}");
    }
    assert!(sizes("bits,ms\n0.512,63.9\n1.024,142.7\n").unwrap_err().contains("not a whole"));
}

#[test]
fn times_in_the_first_column_are_not_taken_for_sizes() {
    let rows = "63.9,512\n142.7,1024\n1585,2048\n";
    for header in ["ms,bits", "Zeit (ms),Schlüssel", "private,key size", "duration,RSA"] {
        assert_eq!(parse(format!("{header}\n{rows}")).unwrap().points, CLEAN, "{header}");
    }
    assert_eq!(parse("63.9 ms,512\n142.7 ms,1024\n1585 ms,2048\n").unwrap().points, CLEAN);
    for text in [rows, "64,512\n143,1024\n1585,2048\n", "a,b\n64,512\n144,1024\n", "1,512,63.9\n"] {
        assert!(parse(text).unwrap_err().contains("give --x"), "{text}");
    }
    let mut options = TableOptions::default();
    options.x = Some("2".into());
    assert_eq!(Table::parse(rows.as_bytes(), &options).unwrap().points, CLEAN);
}

#[test]
fn the_names_of_keys_are_sizes() {
    let table = parse("key,private\nRSA-512,63.9\nRSA 1024,142.7\nrsa2048,1585\n").unwrap();
    assert_eq!((table.points, table.x.unit), (CLEAN.into(), Some("bits")));

    let text = "curve,sign,verify\nP-192,40,50.5\nP-256,64,80.5\nsecp521r1,200,260.5\n";
    assert!(parse(text).unwrap_err().contains("give --y"));
    let mut options = TableOptions::default();
    options.y = Some("verify".into());
    let with_y = |text: &str| Table::parse(text.as_bytes(), &options).map_err(|e| e.to_string());
    assert_eq!(with_y(text).unwrap().points, [(192.0, 50.5), (256.0, 80.5), (521.0, 260.5)]);
    assert!(with_y(&text.replace("secp521r1", "RSA-512")).unwrap_err().contains("mixes RSA"));
    assert!(
        with_y(&text.replace("secp521r1", "P-522")).unwrap_err().contains("line 4: cell 1 is not")
    );
    assert!(with_y("key,sign,verify\nEC-192,40,50.5\n").unwrap_err().contains("give --x"));
}

#[test]
fn lengths_in_bytes_are_not_modelled_as_curves() {
    let table = parse("bytes,ms\n128,10\n384,30\n512,40\n").unwrap();
    assert_eq!(table.fit(None, &[256.0]).unwrap().predictions[0].estimate.value, 20.0);
}

#[test]
fn a_count_or_a_leading_total_is_not_taken_for_a_measurement() {
    for (table, cause) in [
        ("keylen,n,time (ms)\n512,100,64\n768,80,95\n1024,50,143\n", "give --x"),
        ("bits,ops in 10 s\n512,900\n768,500\n1024,143\n", "give --y"),
        ("name,bits,ms\nAll,4352,887\na,512,64\nb,768,95\nc,1024,143\nd,2048,585\n", "the total"),
    ] {
        assert!(parse(table).is_err_and(|error| error.contains(cause)), "{table}");
    }
    let table = parse("bits,times run,mean\n512,9,64\n768,9,95\n1024,9,143\n").unwrap();
    assert_eq!(table.points[2], (1024.0, 143.0));
}
