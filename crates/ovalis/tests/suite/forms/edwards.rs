//! Tiny Edwards and Montgomery curves, complete or not, against their Weierstrass curves.

use std::collections::HashSet;

use ovalis::curve::{Form, SubgroupPoint};
use ovalis::ecdsa::Nonce;
use ovalis::forms::{Conversion, Equation};
use ovalis::{CurveFault, Error, Hash, Point, PointFault, PublicKey};

use super::tiny::{Affine, Tiny, integer, load, point};

#[test]
fn every_sum_and_multiple() {
    let mut kinds = HashSet::new();
    for tiny in [239, 241].into_iter().flat_map(Tiny::classes) {
        let Some((weierstrass, generator)) = tiny.load() else { continue };
        let (field, points) = (tiny.field(), tiny.points());
        for equation in [Equation::Montgomery, Equation::TwistedEdwards] {
            let Ok(conversion) = Conversion::new(&field, &weierstrass, equation, 1) else {
                continue;
            };
            let curve = conversion.to_curve().unwrap();
            // The bytes of each image. A point at infinity has none.
            let image = |affine: Affine| {
                let image = conversion.forward(&point(&weierstrass, affine)).unwrap();
                let bytes = image
                    .affine()
                    .map(|xy| vec![4, integer(&xy[0][0]) as u8, integer(&xy[1][0]) as u8]);
                if affine.is_none() {
                    Ok(vec![0])
                } else {
                    bytes.ok_or(PointFault::AtInfinity.into())
                }
            };
            let images: Vec<ovalis::Result<_>> =
                points.iter().map(|&affine| image(affine)).collect();
            let infinite = images.iter().filter(|image| image.is_err()).count();
            let a = integer(&curve.parameters().a);
            if !kinds.insert((equation.name(), tiny.p, infinite, a == 1, a == tiny.p - 1)) {
                continue;
            }
            let expected =
                |affine| images[points.iter().position(|&p| p == affine).unwrap()].clone();
            let bytes = |point: ovalis::Result<Point>| point.map(|point| point.to_sec1().to_vec());
            let decode = |bytes: &[u8]| Point::from_sec1(curve.clone(), bytes);
            let finite = points.iter().zip(&images).filter_map(|(&affine, image)| {
                Some((affine, decode(image.as_ref().ok()?).unwrap()))
            });
            let finite: Vec<_> = finite.collect();

            let n = integer(&curve.parameters().order);
            for (index, (p, ours)) in finite.iter().enumerate() {
                let order = tiny.order(*p);
                assert_eq!(bytes(ours.neg()), expected(p.map(|[x, y]| [x, (tiny.p - y) % tiny.p])));
                assert_eq!(bytes(decode(&ours.to_sec1_compressed().unwrap())), expected(*p));
                assert_eq!(ours.clone().into_subgroup_vartime().is_ok(), order == n);
                if index % 40 != 1 && order > 8 {
                    continue;
                }
                for (q, theirs) in &finite {
                    assert_eq!(
                        bytes(ours.add(theirs)),
                        expected(tiny.add(*p, *q)),
                        "{curve:?} {p:?} {q:?}"
                    );
                }
                for (k, product) in (0..order as u16 + 2).zip(tiny.multiples(*p)) {
                    assert_eq!(
                        bytes(ours.mul(&k.to_be_bytes())),
                        expected(product),
                        "{curve:?} {k} {p:?}"
                    );
                }
            }
            let short = (0..512)
                .filter(|index| decode(&[2 + (index & 1) as u8, (index / 2) as u8]).is_ok());
            assert_eq!(short.count(), finite.len() - usize::from(equation == Equation::Montgomery));

            let (peer, tabled) = (
                PublicKey::from(SubgroupPoint::generator(&curve)),
                curve.clone().with_table().unwrap(),
            );
            for (k, product) in (0..n as u8).zip(tiny.multiples(generator)).skip(1) {
                for curve in [&curve, &tabled] {
                    let key = ovalis_testkit::watched::key(curve, &[k]);
                    assert_eq!(Ok(key.public_key().unwrap().to_sec1().to_vec()), expected(product));
                    assert_eq!(key.derive(&peer).unwrap()[0], expected(product).unwrap()[1]);
                    let signature = key.sign_with(Hash::SHA256, b"m", Nonce::deterministic());
                    assert_eq!(key.public_key().unwrap().verify(b"m", &signature.unwrap()), Ok(()));
                }
            }
        }
    }
    let infinite: HashSet<_> = kinds.iter().map(|kind| kind.2).collect();
    assert!(infinite.is_superset(&[0, 2].into()), "{kinds:?}");
}

#[test]
fn singular_curves_are_refused() {
    let edwards = [[0, 3], [3, 0], [3, 3]].map(|pair| (Form::TwistedEdwards, pair));
    let montgomery = [[2, 1], [237, 1], [5, 0]].map(|pair| (Form::Montgomery, pair));
    for (form, [a, b]) in edwards.into_iter().chain(montgomery) {
        let error = load(form, [239, a, b, 67], Some([1, 1])).err();
        assert_eq!(error, Some(Error::from(CurveFault::Singular)), "{form:?} {a} {b}");
    }
}
