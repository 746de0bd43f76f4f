//! Reads the failures out of a JUnit report.

/// Each failed case's name and message. Empty for a file that is no such report.
pub fn failures(xml: &[u8]) -> Vec<(String, String)> {
    let text = String::from_utf8_lossy(xml);
    let Ok(report) = roxmltree::Document::parse(&text) else { return Vec::new() };
    let cases = report.descendants().filter(|node| node.has_tag_name("testcase"));
    let failed = cases.filter_map(|case| {
        let failure = case.children().find(|it| it.has_tag_name("failure") || it.has_tag_name("error"))?;
        let message = failure.attribute("message").or(failure.text()).unwrap_or_default().trim();
        Some((case.attribute("name")?.into(), message.lines().next().unwrap_or("a failure").into()))
    });
    failed.collect()
}
